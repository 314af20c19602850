import { AGENT_SESSION_VARIABLE, PORT_VARIABLE, RUN_ID_VARIABLE } from './process-list.ts'

export type Environment = Record<string, string>

/** Named one by one, because users set others with these prefixes (`ELECTRON_MIRROR`) for their own projects. */
const ADDED_BY_APP = [
  RUN_ID_VARIABLE,
  AGENT_SESSION_VARIABLE,
  PORT_VARIABLE,
  'SIGNALBOX_OUT_DIR',
  'ELECTRON_RUN_AS_NODE',
  'ELECTRON_NO_ATTACH_CONSOLE',
  'ELECTRON_OVERRIDE_DIST_PATH',
  'ELECTRON_EXEC_PATH',
  'ELECTRON_MAJOR_VER',
  'ELECTRON_RENDERER_URL',
  'ELECTRON_CLI_ARGS',
  'ELECTRON_ENTRY',
  'NODE_ENV_ELECTRON_VITE',
  'CHROME_DESKTOP',
  'ORIGINAL_XDG_CURRENT_DESKTOP',
]
/** A fuse makes the packaged app delete these, so the `signalbox` command hands each over as `SIGNALBOX_` and its name. */
const REMOVED_BY_FUSE = ['NODE_OPTIONS', 'NODE_EXTRA_CA_CERTS']
/** These describe the process that had them, and are wrong for a child in another folder. */
const ADDED_BY_SHELL = ['_', 'PWD', 'OLDPWD', 'SHLVL']
const ADDED_BY_APPIMAGE = ['APPIMAGE', 'APPDIR', 'ARGV0', 'OWD']
/** What `npm start` adds. It would point an agent's npm at this package, and nvm refuses to load beside a prefix. */
const ADDED_BY_NPM =
  /^(INIT_CWD|NODE|npm_(?!config_).*|npm_config_((global_|local_)?prefix|init_module|node_gyp|npm_version|user_agent|omit_lockfile_registry_resolved))$/

/** Builds the environment of every child. An override that is `undefined` removes the variable. */
export function childEnvironment(
  base: Environment,
  overrides: Record<string, string | undefined> = {},
  platform = process.platform,
): Environment {
  const env = withoutAdditions(base, platform)
  if (platform !== 'win32') ensureUtf8(env, platform)
  for (const [name, value] of Object.entries(overrides)) {
    const key = keyOf(env, name, platform)
    if (value === undefined) delete env[key]
    else env[key] = value
  }
  return env
}

/** The key under which a variable is stored. Windows ignores case, and usually spells it `Path`. */
export function keyOf(env: Environment, name: string, platform: NodeJS.Platform): string {
  if (platform !== 'win32') return name
  return Object.keys(env).find((key) => key.toUpperCase() === name.toUpperCase()) ?? name
}

/** The environment as it was before npm, an AppImage or Electron changed it. */
export function withoutAdditions(base: Environment, platform: NodeJS.Platform): Environment {
  const env = { ...base }
  const added = [...ADDED_BY_APP, ...ADDED_BY_SHELL]
  if (base.ORIGINAL_XDG_CURRENT_DESKTOP) env.XDG_CURRENT_DESKTOP = base.ORIGINAL_XDG_CURRENT_DESKTOP
  for (const name of REMOVED_BY_FUSE) {
    const value = base[`SIGNALBOX_${name}`]
    if (value) env[name] = value
    added.push(`SIGNALBOX_${name}`)
  }
  if (base.NODE_ENV_ELECTRON_VITE) added.push('NODE_ENV')
  if (base.APPIMAGE && base.APPDIR) {
    added.push(...ADDED_BY_APPIMAGE)
    removePathsUnder(env, base.APPDIR)
  }
  if (base.npm_lifecycle_event) {
    added.push(...Object.keys(base).filter((name) => ADDED_BY_NPM.test(name)))
    removeNpmPaths(env, platform)
  }
  for (const name of added) delete env[keyOf(env, name, platform)]
  return env
}

function removePathsUnder(env: Environment, folder: string): void {
  for (const [name, value] of Object.entries(env)) {
    const entries = value.split(':')
    const kept = entries.filter((entry) => !`${entry}/`.startsWith(`${folder}/`))
    if (kept.length === entries.length) continue
    // AppRun leaves an empty entry when it extends an unset list, and that would mean the current folder.
    env[name] = kept.filter(Boolean).join(':')
    if (!env[name]) delete env[name]
  }
}

/** npm puts `node_modules/.bin` of the package and of each folder above it, then `node-gyp-bin`, before the PATH. */
function removeNpmPaths(env: Environment, platform: NodeJS.Platform): void {
  const key = keyOf(env, 'PATH', platform)
  const delimiter = platform === 'win32' ? ';' : ':'
  const entries = env[key]?.split(delimiter)
  if (!entries) return
  const end = entries.findLastIndex((entry) => entry.endsWith('node-gyp-bin'))
  env[key] = entries
    .filter((entry, at) => at > end || !/(node_modules.\.bin|node-gyp-bin)$/.test(entry))
    .join(delimiter)
}

function ensureUtf8(env: Environment, platform: NodeJS.Platform): void {
  const deciding = ['LC_ALL', 'LC_CTYPE', 'LANG'].find((name) => env[name])
  if (deciding && /utf-?8/i.test(env[deciding] ?? '')) return
  // A LANG of the user's stays, for the language of messages: LC_CTYPE alone sets the encoding.
  const name = deciding === 'LANG' ? 'LC_CTYPE' : (deciding ?? 'LANG')
  env[name] = platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8'
}
