"""Why an answer failed. Worker processes import this, so it stays free of Arrow, numpy and pygments."""
