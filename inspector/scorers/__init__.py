"""The built-in plug-ins. Worker processes import these, so they stay free of Arrow."""
