"""The instructor's side: lesson sources, the mistake catalogue, building and grading."""
