"""Our side of the plugins for Blender and DaVinci Resolve: installing them, and answering them."""
