"""Has the operating system run `betimes goal tick`, for those who keep no service running."""
