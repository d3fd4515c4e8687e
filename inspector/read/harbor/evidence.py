"""What a trial recorded that outranks the answer recovered from its commands."""

from scoring import cceval

# Harbor's provider, sandbox, verifier and cancellation errors. Any other name leaves the reward valid.
_INFRASTRUCTURE_NAMES = (
    "RateLimitError ApiRateLimitError ApiUsageLimitError APIConnectionError ApiConnectionClosedError "
    "InternalServerError ApiInternalServerError ApiOverloadedError ServiceUnavailableError BadRequestError "
    "AuthenticationError EnvironmentStartTimeoutError SandboxBuildFailedError AgentSetupTimeoutError "
    "VerifierTimeoutError RewardFileNotFoundError RewardFileEmptyError VerifierOutputParseError "
    "AddTestsDirError DownloadVerifierDirError CancelledError"
)
_INFRASTRUCTURE = frozenset(_INFRASTRUCTURE_NAMES.split())


def is_reward_valid(stated: object, exception: object) -> bool | None:
    """None where the record says nothing either way."""
    if str(stated).lower() in ("true", "false"):
        return str(stated).lower() == "true"
    return str(exception).rpartition(".")[2] not in _INFRASTRUCTURE if exception else None


def _lines(text: str, language: str) -> list[str]:
    return cceval.compared_lines(cceval.remove_comments(text, language, "harbor"))


def agrees(recovered: str, recorded: str) -> bool:
    """Whether the verifier's cut can leave `recorded`. The task, and so the language, is not yet known."""
    if recovered.strip() == recorded.strip():
        return True
    seen = cceval.compared_lines(recorded)
    for lines in (cceval.compared_lines(recovered), _lines(recovered, "python")):
        if lines[: len(seen) or None] == seen:  # Python is cut at the end of a line.
            return True
    for language in ("java", "typescript"):
        statement = cceval.first_statement("", recovered, language, "harbor")
        if seen in (cceval.compared_lines(statement), _lines(statement, language)):
            return True
    return False
