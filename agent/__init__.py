"""Conversation with a language model: clients, prompts, the tool loop, memory and web search."""
