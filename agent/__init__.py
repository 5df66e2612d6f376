"""The research agent. Its public interface is `agent.desk`."""

__all__: list[str] = []
