// Qwen Code and Copilot run this as a session starts, and before each tool call. adapters/acp/tool-hook.ts answers.
import { json } from 'node:stream/consumers'
import { tell } from './tell.mjs'

const event = await json(process.stdin)
// Qwen Code's name for each field comes first, and then Copilot's.
const tool = event.tool_name ?? event.toolName
const input = event.tool_input ?? event.toolArgs

if (tool === undefined) await tell('ready')
else {
  const answer = await tell('check', { tool, input, callId: event.tool_call_id })
  // An approval prints nothing, which leaves the agent's own deny rules in force.
  if (answer.verdict !== 'allow') {
    const reason = answer.reason ?? 'The request ended before the user answered it.'
    const denial = { permissionDecision: 'deny', permissionDecisionReason: reason }
    process.stdout.write(JSON.stringify({ ...denial, hookSpecificOutput: { hookEventName: 'PreToolUse', ...denial } }))
  }
}
