import path from 'node:path'

const ADDED_VARIABLE = /^(npm_.*|INIT_CWD|NODE|COLOR)$/
const ADDED_FOLDER = /[\\/](node_modules[\\/]\.bin|node-gyp-bin)$/

/**
 * The environment as it was before npm ran a script, so that agents do not inherit this project's tools and settings.
 * @param {NodeJS.ProcessEnv} env
 * @returns {NodeJS.ProcessEnv}
 */
export function callerEnvironment(env, delimiter = path.delimiter) {
  if (!env.npm_lifecycle_event) return { ...env }
  const kept = Object.entries(env).filter(([name]) => !ADDED_VARIABLE.test(name))
  return Object.fromEntries(
    kept.map(([name, value = '']) => [name, /^path$/i.test(name) ? callerPath(value, delimiter) : value]),
  )
}

/**
 * npm puts its folders in front; one further back is the user's own.
 * @param {string} value
 * @param {string} delimiter
 */
function callerPath(value, delimiter) {
  const folders = value.split(delimiter)
  const first = folders.findIndex((folder) => !ADDED_FOLDER.test(folder))
  return first === -1 ? '' : folders.slice(first).join(delimiter)
}

/**
 * Where the user typed the command. `npm start` moves to the project's root; another package's script means its own.
 * @param {NodeJS.ProcessEnv} env
 * @param {string} cwd
 * @param {string} root
 */
export function callerFolder(env, cwd, root) {
  return env.npm_lifecycle_event === 'start' && cwd === root && env.INIT_CWD ? env.INIT_CWD : cwd
}
