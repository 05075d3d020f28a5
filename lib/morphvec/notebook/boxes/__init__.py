"""The pictures behind the boxes. Each answers "what about this word?" for one method."""
