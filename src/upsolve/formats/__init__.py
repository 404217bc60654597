"""Files and streams: reading, writing, integers and tables."""
