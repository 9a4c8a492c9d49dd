"""Shows a map's live view in a window of its own, and prints what happens as lines of JSON."""

import json
import sys
from pathlib import Path


def main(path):
    from PySide6.QtWidgets import QApplication

    from pipeline.studio.editor.assets import Assets
    from pipeline.studio.editor.backstage import Backstage
    from pipeline.studio.editor.live_view import LiveView

    def tell(**news):
        print(json.dumps(news), flush=True)

    def tell_of(frame):
        if frame.is_lit and frame.is_sharp and frame.wish.viewpoint == view.viewport.viewpoint:
            tell(
                **frame.wish.viewpoint._asdict(),
                size=frame.size,
                children=[backstage.reviewer.pid, view.painter.pid],
                heavy=sorted({"numba", "panda3d"} & set(sys.modules)),
            )

    application, backstage = QApplication([]), Backstage(path)
    view = LiveView(backstage, Assets(backstage))
    view.drawn.connect(tell_of)
    view.picked.connect(lambda *spot: tell(picked=spot))
    view.setGeometry(0, 0, 480, 320)
    view.show()
    view.activateWindow()
    backstage.submit(path.read_text())
    application.exec()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
