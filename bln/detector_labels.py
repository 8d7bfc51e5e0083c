DETECTOR_SENSES: dict[str, str] = {}
