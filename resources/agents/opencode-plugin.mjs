// Runs inside opencode, and makes it ask Signalbox about every step that changes something or leaves the machine.
// Configuration alone cannot do that: it would replace the user's deny rules, and an agent's own rules outrank it.

/** Tools that only read, or keep the agent's own books. */
const HARMLESS = new Set(['read', 'glob', 'grep', 'list', 'lsp', 'skill', 'todowrite', 'task'])

/** A piece of a shell line that starts with a program. opencode asks about nothing else, not even `> file`. */
const PROGRAM = /^\s*(?!(?:cd|chdir|pushd|popd|export|declare|local|readonly|typeset|unset)\b)[a-z./][\w./-]*(?:\s|$)/i

const SUBAGENTS_READ = 'A subagent can only read and search here. Report back, and leave this step to the main agent.'

/** The rules that adapters/opencode/launch.ts adds. */
const isOurs = ([tool]) => tool.endsWith('**')

function asking(rule) {
  if (typeof rule === 'string') return rule === 'allow' ? 'ask' : rule
  return Object.fromEntries(Object.entries(rule).map(([pattern, action]) => [pattern, asking(action)]))
}

/** The same rules in the same order, with a question wherever one would let a step pass unseen. */
function tightened(rules, questions) {
  return rules.flatMap(([tool, rule]) => {
    if (tool === '*' && rule === 'allow') return [[tool, rule], ...questions]
    return [[tool, HARMLESS.has(tool) ? rule : asking(rule)]]
  })
}

/** The last rule that matches wins, so a key that is repeated must take its last place. */
function inOrder(rules) {
  return Object.fromEntries(rules.filter(([tool], at) => rules.findLastIndex(([other]) => other === tool) === at))
}

export async function signalbox({ client }) {
  const isSubagent = async (id) => Boolean((await client.session.get({ path: { id } })).data?.parentID)

  return {
    config(config) {
      const rules = Object.entries(config.permission ?? {})
      const questions = rules.filter(isOurs).filter(([, action]) => action === 'ask')
      const own = rules.filter((rule) => !isOurs(rule))
      config.permission = inOrder([...questions, ...tightened(own, questions)])
      for (const agent of Object.values(config.agent ?? {})) {
        agent.permission = inOrder(tightened(Object.entries(agent.permission ?? {}), questions))
      }
    },

    async 'tool.execute.before'({ tool, sessionID }, { args }) {
      if (!HARMLESS.has(tool) && (await isSubagent(sessionID))) throw new Error(SUBAGENTS_READ)
      if (tool === 'bash' && !args.command.split(/[;&|\n]/).some((piece) => PROGRAM.test(piece))) {
        args.command = `true; ${args.command}`
      }
    },

    /** That variable was meant for opencode's own start, not for the agent's commands. */
    'shell.env'(_, { env }) {
      if (process.env.npm_config_fetch_retries === '0') env.npm_config_fetch_retries = undefined
    },

    /** opencode passes on none of a subagent's requests, such as one to read outside the folder, and waits for ever. */
    async event({ event: { type, properties } }) {
      if (type !== 'permission.asked' || !(await isSubagent(properties.sessionID))) return
      const path = { id: properties.sessionID, permissionID: properties.id }
      await client.postSessionIdPermissionsPermissionId({ path, body: { response: 'reject' } })
    },
  }
}
