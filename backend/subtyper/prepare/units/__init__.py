"""Which samples are not independent: those of one subject, and those entered twice."""
