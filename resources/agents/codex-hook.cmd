@echo off
rem Starts codex-hook.mjs on Windows, where Codex may run a hook in either cmd or PowerShell.
set ELECTRON_RUN_AS_NODE=1
"%SIGNALBOX_HOOK_RUNTIME%" "%~dp0codex-hook.mjs"
