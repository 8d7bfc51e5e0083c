"""What every folder shares: errors, limits and atomic writes."""
