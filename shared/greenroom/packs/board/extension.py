"""What the board adds beyond its tools."""

from pathlib import Path

from greenroom.extension import Extension

extension = Extension(
    routes="greenroom.packs.board.routes:routers",
    openapi="greenroom.packs.board.routes:operations",
    live="greenroom.packs.board.routes:live",
    commands="greenroom.packs.board.cli:commands",
    checks="greenroom.packs.board.checks:checks",
    console=Path(__file__).parent / "console" / "bundles",
    demo="greenroom.packs.board.cli:create_demo_board",
)
