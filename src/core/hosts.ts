// In the window, what belongs to another host has that host's name before it, as in scp: `devbox:/srv/shop`.
// The desktop adds the name to all that a host sends, so no host can speak for another.

/** The name of this machine's own host. */
export const LOCAL = 'local'

const NAME = String.raw`[A-Za-z\d][\w.-]{0,39}`
/** A backslash after the colon makes it a drive of Windows. */
const QUALIFIED = new RegExp(String.raw`^(${NAME}):(?!\\)`)
const WHOLE_NAME = new RegExp(`^${NAME}$`)

export const isHostName = (name: string): boolean => WHOLE_NAME.test(name) && name.toLowerCase() !== LOCAL

/** The host of an id or a folder. This machine's have none. */
export const hostOf = (reference: string | undefined): string | undefined => QUALIFIED.exec(reference ?? '')?.[1]

/** An id or a folder as its own host knows it. */
export const withoutHost = (reference: string): string => reference.replace(QUALIFIED, '')

export function onHost(host: string | undefined, own: string): string {
  // With a backslash first, it would pass for a folder of this machine.
  return host === undefined ? own : `${host}:${own.replace(/^\\/, '/')}`
}

/** A session's `folder` is as its transcript spells it. This is the form that a call takes. */
export const folderOnHost = ({ id, folder }: { id: string; folder: string }): string => onHost(hostOf(id), folder)
