// Runs inside opencode or Kilo, and makes it ask Signalbox about every step that changes something or leaves the machine.
// Configuration alone cannot do that: it would replace the user's deny rules, and an agent's own rules outrank it.
import { homedir } from 'node:os'
import { tell } from './tell.mjs'

const IS_KILO = process.env.SIGNALBOX_PLUGIN_HOST === 'kilo'
const NAME = IS_KILO ? 'Kilo' : 'opencode'

/** Tools that only read, or keep the agent's own books. */
const HARMLESS = new Set(['read', 'glob', 'grep', 'list', 'lsp', 'skill', 'todowrite', 'task'])
if (IS_KILO) for (const tool of ['todoread', 'board_read', 'board_post', 'plan_exit']) HARMLESS.add(tool)
/** These agents of Kilo's put their own allowances after the common rules, so they get those once more. */
const SELF_RULED = IS_KILO ? ['plan', 'ask'] : []
/** Kilo would wait for an answer that only its own interface can give. */
const UNANSWERABLE = IS_KILO ? ['question', 'suggest'].map((tool) => [tool, 'deny']) : []
/** opencode's other tools. It asks about these and about MCP tools, but never about one of the user's own. */
const ASKING =
  /^(?:bash|edit|write|apply_patch|webfetch|websearch|question|invalid|plan_exit|(?:list|read)_mcp_resource\w*)$/

/**
 * In opencode the last rule that matches wins, and a key is a pattern. The two stars make keys that the user has not
 * written. MCP tools are named SERVER_TOOL.
 */
const QUESTIONS = ['bash**', 'edit**', 'web**', '*_**'].map((permission) => [permission, 'ask'])

/** A line that certainly runs a program. opencode asks about nothing else, not even `> file`. */
const RUNS_PROGRAM =
  /^\s*(?:cd [\w./-]+ *(?:&&|;)\s*)?(?!(?:cd|chdir|pushd|popd|export|declare|local|readonly|typeset|unset)\b)[a-z./][\w./-]*(?:\s|$)/i

const SUBAGENTS_READ = 'A subagent can only read and search here. Report back, and leave this step to the main agent.'

function asking(rule) {
  if (typeof rule === 'string') return rule === 'allow' ? 'ask' : rule
  return Object.fromEntries(Object.entries(rule).map(([pattern, action]) => [pattern, asking(action)]))
}

/** The same rules in the same order, with a question wherever one would let a step pass unseen. */
function tightened(rules) {
  return rules.flatMap(([permission, rule]) => {
    if (permission === '*' && rule === 'allow') return [[permission, rule], ...QUESTIONS]
    return [[permission, HARMLESS.has(permission) ? rule : asking(rule)]]
  })
}

/** The last rule that matches wins, so a key that is repeated must take its last place. */
function inOrder(rules) {
  return Object.fromEntries(rules.filter(([key], at) => rules.findLastIndex(([other]) => other === key) === at))
}

/** `*` is any text and `?` any character. A pattern such as `git *` also matches `git` alone. */
function matches(text, pattern) {
  const source = pattern
    .replace(/^(?:~|\$HOME)(?=\/|$)/, homedir)
    .replaceAll('\\', '/')
    .replace(/[^\w\s]/g, (sign) => ({ '*': '.*', '?': '.' })[sign] ?? `\\${sign}`)
    .replace(/ \.\*$/, '(?: .*)?')
  return new RegExp(`^${source}$`, 's').test(text.replaceAll('\\', '/'))
}

/** What the user's own rules say about one thing that a step touches, if anything. */
function userAction(rules, permission, target) {
  return rules
    .filter(([key]) => matches(permission, key))
    .flatMap(([, rule]) => Object.entries(typeof rule === 'string' ? { '*': rule } : rule))
    .findLast(([pattern]) => matches(target, pattern))?.[1]
}

/** Why opencode would have asked in its own terminal too, if it would have. */
function concernAbout({ permission, patterns, metadata }, userRules) {
  if (metadata?.configProtected) return `${NAME} always asks before it changes its own configuration.`
  if (metadata?.sandboxEscalation) return `This command would leave ${NAME}’s own sandbox.`
  if (metadata?.skillShell) return `${NAME} always asks before it runs the commands in a skill.`
  const actions = patterns.map((target) => userAction(userRules, permission, target))
  if (actions.includes('ask')) return `Your ${NAME} settings say to ask about this.`
  // Only opencode's own defaults are left, which Signalbox has not changed for these.
  if (!actions.includes(undefined)) return undefined
  if (permission === 'doom_loop') return `${NAME} has made this very call several times in a row.`
  return permission === 'read' ? `${NAME} asks before it reads a file that may hold secrets.` : undefined
}

/** As a reply to a prompt has it. */
function usageOf({ input, output, reasoning, cache }) {
  return {
    inputTokens: input,
    outputTokens: output,
    thoughtTokens: reasoning,
    cachedReadTokens: cache.read,
    cachedWriteTokens: cache.write,
  }
}

export async function signalbox({ client }) {
  const isSubagent = async (id) => Boolean((await client.session.get({ path: { id } })).data?.parentID)
  /** The rules as the user wrote them: for all agents, and by the name of each. */
  let commonRules = []
  const agentRules = new Map()
  const agentOfSession = new Map()
  let serverPrefixes = []
  /** The tokens of the model's calls that have ended, and that Signalbox has not been told of. */
  const untold = []

  return {
    async config(config) {
      commonRules = Object.entries(config.permission ?? {})
      config.permission = inOrder([...QUESTIONS, ...tightened(commonRules), ...UNANSWERABLE])
      if (IS_KILO) config.agent = { ...Object.fromEntries(SELF_RULED.map((name) => [name, {}])), ...config.agent }
      for (const [name, agent] of Object.entries(config.agent ?? {})) {
        const again = SELF_RULED.includes(name) ? [...QUESTIONS, ...tightened(commonRules)] : []
        const rules = Object.entries(agent.permission ?? {})
        agentRules.set(IS_KILO && name === 'build' ? 'code' : name, rules)
        agent.permission = inOrder([...again, ...tightened(rules), ...UNANSWERABLE])
      }
      serverPrefixes = Object.keys(config.mcp ?? {}).map((name) => `${name.replace(/[^\w-]/g, '_')}_`)
      await tell('ready')
    },

    async 'chat.message'({ sessionID }) {
      // The reply to the last prompt has counted the call that is left.
      if (!(await isSubagent(sessionID))) untold.length = 0
    },

    async 'chat.params'({ sessionID, agent }) {
      // Titles and summaries are made beside the work, by agents that have no tools.
      if (!['title', 'summary', 'compaction'].includes(agent)) agentOfSession.set(sessionID, agent)
      // A title may still be made when the turn has ended.
      if (agent === 'title' || agent === 'summary') return
      for (const tokens of untold.splice(0)) await tell('spent', { usage: usageOf(tokens) })
    },

    async 'tool.execute.before'({ tool, sessionID, callID }, { args }) {
      if (HARMLESS.has(tool)) return
      if (await isSubagent(sessionID)) throw new Error(SUBAGENTS_READ)
      if (tool === 'bash' && !RUNS_PROGRAM.test(args.command)) args.command = `true; ${args.command}`
      if (ASKING.test(tool) || serverPrefixes.some((prefix) => tool.startsWith(prefix))) return
      const answer = await tell('check', { callId: callID, tool, input: args })
      if (answer.verdict !== 'allow') throw new Error(answer.reason ?? 'The request ended before the user answered it.')
    },

    /** These variables were meant for opencode's own start, not for the agent's commands. */
    'shell.env'(_, { env }) {
      if (process.env.npm_config_fetch_retries === '0') env.npm_config_fetch_retries = undefined
      env.SIGNALBOX_HOOK_ADDRESS = undefined
      env.SIGNALBOX_PLUGIN_HOST = undefined
    },

    async event({ event: { type, properties } }) {
      if (type === 'message.part.updated' && properties.part.type === 'step-finish') untold.push(properties.part.tokens)
      if (type !== 'permission.asked') return
      const { id, sessionID, tool } = properties
      const userRules = [...commonRules, ...(agentRules.get(agentOfSession.get(sessionID)) ?? [])]
      await tell('asked', { callId: tool?.callID ?? id, concern: concernAbout(properties, userRules) })
      // opencode passes on none of a subagent's requests, such as one to read outside the folder, and waits for ever.
      if (!(await isSubagent(sessionID))) return
      const path = { id: sessionID, permissionID: id }
      await client.postSessionIdPermissionsPermissionId({ path, body: { response: 'reject' } })
    },
  }
}
