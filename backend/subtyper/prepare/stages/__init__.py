"""The steps that change values. Each is fitted once, and then serves new samples too."""
