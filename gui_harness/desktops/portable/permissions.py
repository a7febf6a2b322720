"""What macOS must allow. Without it there is no error: screenshots show the wallpaper, and input is dropped."""

from __future__ import annotations


def granted() -> dict[str, bool]:
    """Neither question shows a prompt."""
    import ApplicationServices
    import Quartz

    return {
        "Screen Recording": bool(Quartz.CGPreflightScreenCaptureAccess()),
        "Accessibility": bool(ApplicationServices.AXIsProcessTrusted()),
    }


def fix(name: str) -> str:
    return (
        f"In System Settings > Privacy & Security > {name}, switch on the program that starts gui-agent, "
        "such as Terminal. Then quit that program and open it again."
    )
