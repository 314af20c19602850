- kind: user
  text: What is in this folder?
- kind: step
  state: done
  toolCallId: toolu_b94e43740ec64ca7aaf3e623b6e973a2
  toolName: bash
  action:
    kind: TerminalAction
    command: ls
  decision:
    verdict: allow
    by: mode
    tool: bash
    toolCallId: toolu_b94e43740ec64ca7aaf3e623b6e973a2
    summary: ls
  observation:
    kind: TerminalObservation
    is_error: false
    content:
      - type: text
        text: |
          README.md
- kind: assistant
  text: Only a README.
- kind: turn
  files: []
  outcome: completed
  usage:
    inputTokens: 200
    outputTokens: 40
    cachedTokens: 0
    costUsd: 0
