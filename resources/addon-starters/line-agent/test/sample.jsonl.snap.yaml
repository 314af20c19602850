- kind: user
  text: |-
    Hello,
      in two lines
- kind: step
  state: done
  toolCallId: "2.0"
  toolName: glob
  action:
    kind: GlobAction
    pattern: "*"
  observation:
    kind: GlobObservation
    is_error: false
    content:
      - type: text
        text: README.md
    files:
      - README.md
- kind: assistant
  text: |-
    This folder has 1 entries. You said:

    Hello,
      in two lines
- kind: turn
  files: []
  outcome: completed
  usage:
    inputTokens: 4
    outputTokens: 0
    cachedTokens: 0
    costUsd: 0
