import { homedir } from 'node:os'
import path from 'node:path'

export interface Paths {
  home: string
  config: string
  settings: string
  data: string
  database: string
  /** Notes for a bug report; the sessions' own logs are in the database. */
  log: string
}

type Env = Readonly<Record<string, string | undefined>>

export function pathsFor(env: Env = process.env, platform = process.platform, home = homedir()): Paths {
  const { join, isAbsolute } = platform === 'win32' ? path.win32 : path.posix
  // The XDG specification says to ignore a relative value.
  const absolute = (value: string | undefined) => (value && isAbsolute(value) ? value : undefined)
  const usualData =
    platform === 'win32'
      ? (absolute(env.LOCALAPPDATA) ?? join(home, 'AppData', 'Local'))
      : join(home, platform === 'darwin' ? 'Library/Application Support' : '.local/share')
  const config = join(absolute(env.XDG_CONFIG_HOME) ?? join(home, '.config'), 'signalbox')
  const data = join(absolute(env.XDG_DATA_HOME) ?? usualData, 'signalbox')
  return {
    home,
    config,
    settings: join(config, 'settings.json'),
    data,
    database: join(data, 'signalbox.db'),
    log: join(data, 'logs', 'signalbox.log'),
  }
}

/** Says where the host of this data folder listens, while it has one. */
export const hostAddressFile = (data: string): string => path.join(data, 'host.json')
