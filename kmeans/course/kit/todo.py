"""What a TODO raises until it is filled in."""


class NotStarted(NotImplementedError):
    def __init__(self, task: str) -> None:
        super().__init__(f"TODO {task} is not finished: replace its `raise` line with your code")
        self.task = task
