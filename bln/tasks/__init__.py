"""What a robot asks for: substitutes, verdicts, searches, scenes and descriptions."""
