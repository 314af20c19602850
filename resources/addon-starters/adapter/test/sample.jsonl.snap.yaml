- kind: user
  text: Run `ls`
- kind: step
  state: done
  toolCallId: db288e53-dbbc-4c00-8816-8c41fbd15a6e
  toolName: shell
  action:
    kind: TerminalAction
    command: ls
  decision:
    verdict: allow
    by: mode
    tool: shell
    toolCallId: db288e53-dbbc-4c00-8816-8c41fbd15a6e
    summary: ls
  observation:
    kind: TerminalObservation
    is_error: false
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
    inputTokens: 2
    outputTokens: 0
    cachedTokens: 0
    costUsd: 0
