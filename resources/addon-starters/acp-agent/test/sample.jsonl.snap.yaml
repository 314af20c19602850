- kind: user
  text: Run `ls`
- kind: step
  state: done
  toolCallId: cb01729a-3397-437a-ad83-7dec66b3b196
  toolName: ls
  action:
    kind: TerminalAction
    command: ls
  decision:
    verdict: allow
    by: mode
    tool: ls
    toolCallId: cb01729a-3397-437a-ad83-7dec66b3b196
    summary: ls
  observation:
    kind: TerminalObservation
    is_error: false
    command: ls
    content:
      - type: text
        text: |
          README.md
- kind: assistant
  text: Done.
- kind: turn
  files: []
  outcome: completed
  usage:
    inputTokens: 0
    outputTokens: 0
    cachedTokens: 0
    costUsd: 0
