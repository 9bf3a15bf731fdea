"""The challenge board: a streamer plays against chat.

The modules that `board.py` lists declare the tools. They work on a `Board` and hold the rules.
`ideas`, `rounds` and `tallies` hold the storage. `viewers` and `public` serve the routes that are
not tools.
"""

from greenroom.packs.board.board import pack

__all__ = ["pack"]
