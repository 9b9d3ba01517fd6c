"""Imported by name, since they come with an extra. PyOpenGL picks its platform by name too."""

from PyInstaller.utils.hooks import collect_submodules

hiddenimports = [*collect_submodules("OpenGL.platform"), "glcontext"]
