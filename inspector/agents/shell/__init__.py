"""Works out what typed shell commands did, by parsing them. Nothing is ever run."""
