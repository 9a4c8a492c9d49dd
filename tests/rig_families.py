"""The hierarchies of rigs that people have, in outline.

A line is a chain, after `PARENT:` unless it starts at the root. A joint is `name=Bone` if it is
that bone of the humanoid, and `name@place` if it is none; `name=Bone@place` moves a bone. A place
is a landmark, or `A~B*share` between two, with an optional `+x,y,z` in metres; or `x,y,z` alone.
`{L}`, `{l}`, `{Left}` and `{left}` make a line once for each side. Places are the right side's.
"""

_HUMAN_IK = """
{spine}: {{Left}}Shoulder=Shoulder {{Left}}Arm=UpperArm {{Left}}ForeArm=LowerArm {{Left}}Hand=Hand
Hips: {{Left}}UpLeg=UpperLeg {{Left}}Leg=LowerLeg {{Left}}Foot=Foot
"""

_UNREAL = """
clavicle_{l}: upperarm_{l}=UpperArm lowerarm_{l}=LowerArm hand_{l}=Hand
upperarm_{l}: upperarm_twist_01_{l}@UpperArm~LowerArm*0.33
lowerarm_{l}: lowerarm_twist_01_{l}@LowerArm~Hand*0.6
pelvis: thigh_{l}=UpperLeg calf_{l}=LowerLeg foot_{l}=Foot ball_{l}=Toes
thigh_{l}: thigh_twist_01_{l}@UpperLeg~LowerLeg*0.5
calf_{l}: calf_twist_01_{l}@LowerLeg~Foot*0.5
root: ik_foot_root@0,0,0
ik_foot_root: ik_foot_{l}@Foot
root: ik_hand_root@0,0,0 ik_hand_gun@Hand
ik_hand_gun: ik_hand_{l}@Hand
"""

FAMILIES = {
    "mixamo": "Hips=Hips Spine=Spine Spine1=Chest Spine2=UpperChest Neck=Neck Head=Head"
    + " HeadTop_End@Crown"
    + _HUMAN_IK.format(spine="Spine2")
    + "{Left}Foot: {Left}ToeBase=Toes {Left}Toe_End@ToeEnd",
    "lafan": "Hips=Hips Spine=Spine Spine1=Chest Spine2=UpperChest Neck=Neck Head=Head"
    + _HUMAN_IK.format(spine="Spine2")
    + "{Left}Foot: {Left}Toe=Toes",
    "neuron": "Hips=Hips Spine=Spine Spine1=Chest Spine2@Chest~UpperChest*0.5 Spine3=UpperChest"
    + " Neck=Neck Head=Head"
    + _HUMAN_IK.format(spine="Spine3"),
    "cmu": """
        Hips=Hips LowerBack=Spine@Hips Spine=Chest Spine1=UpperChest Neck=Neck@UpperChest
        Neck: Neck1@Neck Head=Head
        Spine1: {Left}Shoulder=Shoulder@UpperChest {Left}Arm=UpperArm {Left}ForeArm=LowerArm
        {Left}ForeArm: {Left}Hand=Hand {Left}FingerBase@Hand {Left}HandIndex1@Hand+0.04,0,0
        {Left}Hand: {L}Thumb@Hand
        Hips: {L}HipJoint@Hips {Left}UpLeg=UpperLeg {Left}Leg=LowerLeg {Left}Foot=Foot
        {Left}Foot: {Left}ToeBase=Toes
    """,
    "unreal4": """
        root@0,0,0 pelvis=Hips spine_01=Spine spine_02=Chest spine_03=UpperChest
        spine_03: neck_01=Neck head=Head
        spine_03: clavicle_{l}=Shoulder
    """
    + _UNREAL,
    "unreal5": """
        root@0,0,0 pelvis=Hips spine_01=Spine@Hips~Spine*0.4 spine_02@Spine spine_03=Chest
        spine_03: spine_04@Chest~UpperChest*0.6 spine_05=UpperChest@UpperChest~Neck*0.4
        spine_05: neck_01=Neck neck_02@Neck~Head*0.5 head=Head
        spine_05: clavicle_{l}=Shoulder
        spine_05: clavicle_pec_{l}@UpperChest+0.1,0.1,0
        spine_05: spine_04_latissimus_{l}@UpperChest+0.13,-0.04,-0.02
        clavicle_{l}: clavicle_out_{l}@UpperArm+-0.04,0,0.05
        clavicle_{l}: clavicle_scap_{l}@Shoulder+0.08,-0.07,-0.02
        root: interaction@0,0,0
        root: center_of_mass@0,0,0
    """
    + _UNREAL
    + """
        lowerarm_{l}: lowerarm_twist_02_{l}@LowerArm~Hand*0.33
        lowerarm_{l}: lowerarm_correctiveRoot_{l}@LowerArm
        lowerarm_correctiveRoot_{l}: lowerarm_in_{l}@LowerArm+0.01,0,0.03
        lowerarm_correctiveRoot_{l}: lowerarm_out_{l}@LowerArm+0.01,0,-0.03
        hand_{l}: wrist_inner_{l}@Hand+0,0,-0.02
        hand_{l}: wrist_outer_{l}@Hand+0,0,0.02
        foot_{l}: ankle_fwd_{l}@Foot+0,0.05,0
        foot_{l}: ankle_bck_{l}@Foot+0,-0.05,0
    """,
    "biped": """
        Bip01@Hips Bip01_Pelvis=Hips Bip01_Spine=Spine Bip01_Spine1=Chest
        Bip01_Spine1: Bip01_Spine2=UpperChest Bip01_Neck=Neck Bip01_Head=Head Bip01_HeadNub@Crown
        Bip01: Bip01_Footsteps@0,0,0
        Bip01_Spine: Bip01_{L}_Thigh=UpperLeg Bip01_{L}_Calf=LowerLeg Bip01_{L}_Foot=Foot
        Bip01_{L}_Foot: Bip01_{L}_Toe0=Toes Bip01_{L}_Toe0Nub@ToeEnd
        Bip01_Neck: Bip01_{L}_Clavicle=Shoulder Bip01_{L}_UpperArm=UpperArm
        Bip01_{L}_UpperArm: Bip01_{L}_Forearm=LowerArm Bip01_{L}_Hand=Hand
        Bip01_{L}_UpperArm: Bip01_{L}_ForeTwist@LowerArm Bip01_{L}_ForeTwist1@LowerArm~Hand*0.5
    """,
    "rigify": """
        root@0,0,0 DEF-spine=Hips DEF-spine.001=Spine DEF-spine.002=Chest DEF-spine.003=UpperChest
        DEF-spine.003: DEF-spine.004=Neck DEF-spine.005@Neck~Head*0.5 DEF-spine.006=Head
        DEF-spine.003: DEF-breast.{L}@UpperChest+0.11,0.05,0
        DEF-spine.003: DEF-shoulder.{L}=Shoulder DEF-upper_arm.{L}=UpperArm
        DEF-upper_arm.{L}: DEF-upper_arm.{L}.001@UpperArm~LowerArm*0.5 DEF-forearm.{L}=LowerArm
        DEF-forearm.{L}: DEF-forearm.{L}.001@LowerArm~Hand*0.5 DEF-hand.{L}=Hand
        DEF-spine: DEF-pelvis.{L}@Hips
        DEF-spine: DEF-thigh.{L}=UpperLeg DEF-thigh.{L}.001@UpperLeg~LowerLeg*0.5
        DEF-thigh.{L}.001: DEF-shin.{L}=LowerLeg DEF-shin.{L}.001@LowerLeg~Foot*0.5
        DEF-shin.{L}.001: DEF-foot.{L}=Foot DEF-toe.{L}=Toes
        DEF-foot.{L}: heel.02.{L}@Foot+-0.04,-0.04,-0.08
    """,
    "vroid": """
        Root@0,0,0 J_Bip_C_Hips=Hips J_Bip_C_Spine=Spine J_Bip_C_Chest=Chest
        J_Bip_C_Chest: J_Bip_C_UpperChest=UpperChest J_Bip_C_Neck=Neck J_Bip_C_Head=Head
        J_Bip_C_Head: J_Adj_{L}_FaceEye@Head+0.02,0.03,0.06
        J_Bip_C_Head: J_Sec_Hair1_01@Crown+0,0.02,0 J_Sec_Hair2_01@Crown+0,0.05,0.04
        J_Bip_C_UpperChest: J_Sec_{L}_Bust1@UpperChest+0.06,0.06,0
        J_Bip_C_UpperChest: J_Bip_{L}_Shoulder=Shoulder J_Bip_{L}_UpperArm=UpperArm
        J_Bip_{L}_UpperArm: J_Bip_{L}_LowerArm=LowerArm J_Bip_{L}_Hand=Hand
        J_Bip_C_Hips: J_Bip_{L}_UpperLeg=UpperLeg J_Bip_{L}_LowerLeg=LowerLeg J_Bip_{L}_Foot=Foot
        J_Bip_{L}_Foot: J_Bip_{L}_ToeBase=Toes
        J_Bip_{L}_UpperLeg: J_Sec_{L}_Skirt@UpperLeg+0.08,0,0 J_Sec_{L}_Skirt_end@LowerLeg+0.2,0,0
    """,
    "character_creator": """
        BoneRoot@0,0,0 Hip=Hips Waist=Spine Spine01=Chest Spine02=UpperChest NeckTwist01=Neck
        NeckTwist01: NeckTwist02@Neck~Head*0.5 Head=Head FacialBone@Head+0,0.001,0.002
        FacialBone: JawRoot@Head+0,0.02,0.01 Tongue01@Head+0,0.05,0 Tongue02@Head+0,0.07,0
        FacialBone: UpperJaw@Head+0,0.06,0.02
        FacialBone: {L}_Eye@Head+0.03,0.07,0.07
        Hip: Pelvis@Hips
        Pelvis: {L}_Thigh=UpperLeg {L}_Calf=LowerLeg {L}_Foot=Foot {L}_ToeBase=Toes
        {L}_ToeBase: {L}_BigToe1@Toes+-0.02,0.03,0
        {L}_ToeBase: {L}_PinkyToe1@Toes+0.03,0.01,0
        {L}_Foot: {L}_ToeBaseShareBone@Toes
        {L}_Thigh: {L}_ThighTwist01@UpperLeg {L}_ThighTwist02@UpperLeg~LowerLeg*0.5
        {L}_Calf: {L}_CalfTwist01@LowerLeg {L}_CalfTwist02@LowerLeg~Foot*0.5
        {L}_Calf: {L}_KneeShareBone@LowerLeg
        Spine02: {L}_Clavicle=Shoulder {L}_Upperarm=UpperArm {L}_Forearm=LowerArm {L}_Hand=Hand
        {L}_Forearm: {L}_ForearmTwist01@LowerArm {L}_ForearmTwist02@LowerArm~Hand*0.5
        {L}_Upperarm: {L}_UpperarmTwist01@UpperArm {L}_UpperarmTwist02@UpperArm~LowerArm*0.5
    """,
    "genesis": """
        Genesis@0,0,0 hip=Hips abdomenLower=Spine abdomenUpper=Chest
        abdomenUpper: chestLower@Chest~UpperChest*0.5 chestUpper=UpperChest neckLower=Neck
        neckLower: neckUpper@Neck~Head*0.7 head=Head upperFaceRig@Head+0,0.01,0.07
        upperFaceRig: CenterBrow@Head+0,0.1,0.09
        head: lowerJaw@Head+0,0.02,0.01
        head: {l}Ear@Head+0.07,0,0.05
        hip: pelvis@Hips+0,0,0.02
        pelvis: {l}ThighBend=UpperLeg {l}ThighTwist@UpperLeg~LowerLeg*0.45 {l}Shin=LowerLeg
        {l}Shin: {l}Foot=Foot {l}Toe=Toes {l}BigToe@Toes+-0.02,0.02,0
        {l}Foot: {l}Metatarsals@Foot+0,0.01,-0.01
        chestUpper: {l}Collar=Shoulder {l}ShldrBend=UpperArm {l}ShldrTwist@UpperArm~LowerArm*0.45
        {l}ShldrTwist: {l}ForearmBend=LowerArm {l}ForearmTwist@LowerArm~Hand*0.45 {l}Hand=Hand
    """,
    "smpl": """
        pelvis=Hips spine1=Spine spine2=Chest spine3=UpperChest neck=Neck head=Head@Head+0,0.05,0
        pelvis: {left}_hip=UpperLeg {left}_knee=LowerLeg {left}_ankle=Foot {left}_foot=Toes
        spine3: {left}_collar=Shoulder@Shoulder~UpperArm*0.3 {left}_shoulder=UpperArm
        {left}_shoulder: {left}_elbow=LowerArm {left}_wrist=Hand {left}_hand@Hand+0.085,0,0
    """,
    "xsens": """
        Hips=Hips Chest=Spine Chest2=Chest Chest3@Chest~UpperChest*0.5 Chest4=UpperChest
        Chest4: Neck=Neck Head=Head
        Chest4: {Left}Collar=Shoulder {Left}Shoulder=UpperArm {Left}Elbow=LowerArm {Left}Wrist=Hand
        Hips: {Left}Hip=UpperLeg {Left}Knee=LowerLeg {Left}Ankle=Foot {Left}Toe=Toes
    """,
    "cesium": """
        torso_joint_1=Hips torso_joint_2=Chest torso_joint_3=UpperChest@Shoulder+-0.03,0,0
        torso_joint_3: neck_joint_1=Neck neck_joint_2=Head
        torso_joint_3: arm_joint_{L}_1=UpperArm@UpperArm+-0.06,0,0 arm_joint_{L}_2=LowerArm
        arm_joint_{L}_2: arm_joint_{L}_3=Hand
        torso_joint_1: leg_joint_{L}_1=UpperLeg leg_joint_{L}_2=LowerLeg leg_joint_{L}_3=Foot
        leg_joint_{L}_3: leg_joint_{L}_5=Toes
    """,
    "kaykit": """
        root@0,0,0 hips=Hips@Hips+0,0,-0.2 spine=Spine chest=UpperChest head=Head@Neck+0,0,0.1
        chest: upperarm.{l}=UpperArm lowerarm.{l}=LowerArm wrist.{l}=Hand hand.{l}@Hand~HandEnd*0.4
        hand.{l}: handslot.{l}@HandEnd+0,0,-0.06
        hips: upperleg.{l}=UpperLeg lowerleg.{l}=LowerLeg foot.{l}=Foot toes.{l}=Toes
        root: kneeIK.{l}@LowerLeg+0,0.8,0
        root: handIK.{l}@Hand
        root: control-toe-roll.{l}@ToeEnd control-heel-roll.{l}@Foot+0,-0.1,-0.08
        control-heel-roll.{l}: control-foot-roll.{l}@Toes heelIK.{l}@Foot
    """,
    "quaternius": """
        Root@0,0,0 Body=Hips Hips=Spine@Hips Abdomen=Chest Torso=UpperChest Neck=Neck Head=Head
        Torso: Shoulder.{L}=Shoulder UpperArm.{L}=UpperArm LowerArm.{L}=LowerArm Palm.{L}=Hand
        Body: UpperLeg.{L}=UpperLeg LowerLeg.{L}=LowerLeg
        Root: Foot.{L}=Foot
        Root: PoleTarget.{L}@LowerLeg+0,0.7,0
    """,
    "one_spine": """
        Hips=Hips Chest=UpperChest@Chest Head=Head@Neck
        Chest: {Left}UpArm=UpperArm {Left}LowArm=LowerArm {Left}Hand=Hand
        Hips: {Left}UpLeg=UpperLeg {Left}LowLeg=LowerLeg {Left}Foot=Foot
    """,
    "headless": """
        Hips=Hips Spine=Spine Chest=UpperChest
        Chest: Arm1.{L}=UpperArm Arm2.{L}=LowerArm Arm3.{L}=Hand
        Hips: Leg1.{L}=UpperLeg Leg2.{L}=LowerLeg Leg3.{L}=Foot
    """,
}

EXTRAS = {
    "tail": "=Hips: tail1@Hips+0,-0.12,-0.03 tail2@Hips+0,-0.35,-0.1 tail3@Hips+0,-0.6,-0.15"
    " tail4@Hips+0,-0.85,-0.1",
    "wings": "=UpperChest: wing1.{L}@UpperChest+0.07,-0.14,0.05 wing2.{L}@UpperChest+0.4,-0.3,0.3"
    " wing3.{L}@UpperChest+0.85,-0.35,0.5 wing4.{L}@UpperChest+1.3,-0.4,0.2",
    "pigtails": "=Head: hair1.{L}@Head+0.09,-0.05,0.14 hair2.{L}@Head+0.2,-0.1,-0.1"
    " hair3.{L}@Head+0.22,-0.12,-0.35 hair4.{L}@Head+0.22,-0.12,-0.6",
    "hat": "=Head: hat@Crown+0,0,-0.03 hat_tip@Crown+0,-0.03,0.15",
    "face": "=Head: eye.{L}@Head+0.03,0.08,0.08\n=Head: jaw@Head+0,0.03,0.01",
    "skirt": "=Hips: skirt1.{L}@Hips+0.15,0.05,0 skirt2.{L}@UpperLeg~LowerLeg*0.5+0.12,0.08,0"
    " skirt3.{L}@LowerLeg+0.17,0.1,0 skirt4.{L}@LowerLeg~Foot*0.5+0.2,0.12,0",
    "cape": "=UpperChest: cape1@Neck+0,-0.1,0 cape2@Chest+0,-0.18,0 cape3@Hips+0,-0.22,-0.1",
    "sword": "=RightHand: sword@Hand+0.08,0,-0.03 sword_tip@Hand+0.08,0.9,-0.03",
    "quiver": "=UpperChest: quiver@Neck+0.02,-0.16,0.08",
}
"""What characters wear and carry. `=Bone:` hangs a chain from whichever joint is that bone."""

_FOUR_LEGS = """
hips@0,-0.3,0.55 back@0,0,0.57 chest@0,0.3,0.55 neck@0,0.4,0.62 head@0,0.5,0.75
hips: tail1@0,-0.4,0.58 tail2@0,-0.55,0.6 tail3@0,-0.7,0.6
hips: thigh.{L}@0.08,-0.32,0.52 shin.{L}@0.08,-0.24,0.33 foot.{L}@0.08,-0.38,0.16
foot.{L}: toe.{L}@0.08,-0.35,0.02
chest: upperarm.{L}@0.09,0.33,0.48 forearm.{L}@0.09,0.27,0.3 hand.{L}@0.09,0.29,0.09
hand.{L}: paw.{L}@0.09,0.31,0.02
"""

BEASTS = {
    "dog": _FOUR_LEGS,
    "lizard": """
        hips@0,-0.3,0.1 back@0,0,0.1 chest@0,0.3,0.1 head@0,0.5,0.12
        hips: tail1@0,-0.5,0.08 tail2@0,-0.8,0.05
        hips: a.{L}@0.05,-0.3,0.1 b.{L}@0.2,-0.27,0.12 c.{L}@0.24,-0.3,0 d.{L}@0.28,-0.26,0
        chest: e.{L}@0.06,0.3,0.1 f.{L}@0.19,0.27,0.12 g.{L}@0.22,0.3,0 h.{L}@0.25,0.35,0
    """,
    "bird": """
        hips@0,-0.05,0.3 back@0,0.04,0.32 chest@0,0.12,0.34 neck@0,0.17,0.4 head@0,0.2,0.48
        hips: tail1@0,-0.12,0.3 tail2@0,-0.25,0.3
        hips: a.{L}@0.04,-0.04,0.28 b.{L}@0.05,0.02,0.21 c.{L}@0.05,-0.05,0.11 d.{L}@0.05,0,0
        chest: e.{L}@0.05,0.12,0.36 f.{L}@0.18,0.08,0.37 g.{L}@0.33,0.13,0.37 h.{L}@0.48,0.08,0.37
    """,
    "dinosaur": """
        hips@0,0,1 back@0,0.35,1.05 chest@0,0.7,1.1 neck@0,0.9,1.25 head@0,1.1,1.4
        hips: tail1@0,-0.4,1 tail2@0,-0.9,0.95 tail3@0,-1.5,0.9
        hips: a.{L}@0.15,0,0.95 b.{L}@0.18,0.2,0.6 c.{L}@0.18,-0.05,0.25 d.{L}@0.18,0.05,0.02
        chest: e.{L}@0.15,0.72,1 f.{L}@0.2,0.85,0.85 g.{L}@0.2,1.05,0.9 h.{L}@0.2,1.12,0.85
    """,
    "spider": "belly@0,-0.15,0.2 body@0,0.1,0.2\n"
    + "".join(
        f"{part}: a{y}.{{L}}@0.08,{y / 30},0.2 b{y}.{{L}}@0.3,{y / 12},0.4"
        f" c{y}.{{L}}@0.55,{y / 8},0.25 d{y}.{{L}}@0.62,{y / 7},0\n"
        for part, y in (("belly", -5), ("belly", -2), ("body", 2), ("body", 5))
    ),
    "snake": " ".join(f"s{i}@{i % 3 / 50},{i / 10},0" for i in range(40)),
    "hand": "wrist@0,0,0 palm@0.03,0,0\nwrist: t1@0.02,0.03,0 t2@0.05,0.06,0 t3@0.07,0.08,0\n"
    + "".join(
        f"{base}: a{y}@0.09,{y / 50},0 b{y}@0.13,{y / 48},0 c{y}@0.16,{y / 46},0"
        f" d{y}@0.18,{y / 45},0\n"
        for base, y in (("wrist", 1), ("wrist", 0), ("palm", -1), ("palm", -2))
    ),
    "arm": "shoulder@0,0,0 elbow@0.3,0,0 wrist@0.55,0,0",
    "joint": "only@0,0,0",
}
"""Skeletons that are not humanoid."""
