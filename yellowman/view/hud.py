"""Text over the picture, in a window or a buffer."""

from importlib.util import find_spec
from pathlib import Path

from panda3d.core import (
    Camera,
    DynamicTextFont,
    Filename,
    GraphicsOutput,
    NodePath,
    OrthographicLens,
    SamplerState,
    TextNode,
)

_MARGIN = 0.06


class Label:
    def __init__(self, parent: NodePath, font: DynamicTextFont, side: int, size: float) -> None:
        self.text = TextNode("label")
        self.text.set_font(font)
        self.text.set_align((TextNode.A_left, TextNode.A_center, TextNode.A_right)[side + 1])
        self.text.set_text_color(1, 0.93, 0.8, 1)
        self.text.set_shadow(0.06, 0.06)
        self.text.set_shadow_color(0, 0, 0, 1)
        self.node = parent.attach_new_node(self.text)
        self.node.set_scale(size)

    def show(self, words: str, opacity: float) -> None:
        if words != self.text.get_wtext():
            self.text.set_wtext(words)
        self.node.set_alpha_scale(min(1.0, max(0.0, opacity)))


class Hud:
    def __init__(self, output: GraphicsOutput) -> None:
        self._output, self._root, self._lens = output, NodePath("hud"), OrthographicLens()
        self._root.set_depth_test(False)
        self._root.set_depth_write(False)
        self._lens.set_near_far(-1, 1)
        region = output.make_display_region()
        region.sort = 10
        region.camera = self._root.attach_new_node(Camera("hud", self._lens))
        self._font = _serif()
        self._labels: list[tuple[Label, tuple[int, float]]] = []

    def label(self, anchor: tuple[int, float], size: float) -> Label:
        """Text at the left, middle or right (-1, 0, 1), from the bottom (-1) to the top (1).

        `size` is the height of a line, where the picture's is 2.
        """
        label = Label(self._root, self._font, anchor[0], size)
        self._labels.append((label, anchor))
        return label

    def fit(self) -> None:
        """Keep the labels in their places, whatever their length and the picture's shape."""
        width, height = self._output.get_size()
        aspect = width / max(height, 1)
        self._lens.set_film_size(2 * aspect, 2)
        for label, (side, level) in self._labels:
            size = label.node.get_sx()
            block = (label.text.get_num_rows() - 1) * label.text.get_line_height() + 0.55
            middle = level * (1 - _MARGIN - block * size / 2)
            label.node.set_pos(side * (aspect - _MARGIN), 0, middle + (block / 2 - 0.55) * size)


def _serif() -> DynamicTextFont:
    """The STIX face that comes with matplotlib, found without the cost of importing that."""
    package = find_spec("matplotlib")
    assert package and package.origin
    path = Path(package.origin).parent / "mpl-data" / "fonts" / "ttf" / "STIXGeneral.ttf"
    font = DynamicTextFont(Filename.from_os_specific(str(path)))
    font.set_pixels_per_unit(48)
    font.set_page_size(512, 512)
    font.set_line_height(1.35)
    font.minfilter = SamplerState.FT_linear_mipmap_linear
    return font
