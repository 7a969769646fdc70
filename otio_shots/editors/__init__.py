"""Putting the plugins where Blender and DaVinci Resolve look for them."""
