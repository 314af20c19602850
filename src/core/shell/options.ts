interface Flag {
  /** With its dashes: `-r`, `--recursive`. */
  name: string
  value?: string
}

export interface Options {
  flags: Flag[]
  operands: string[]
}

/** Tables of names are written as one string, with spaces between the names. */
export function names(list: string): ReadonlySet<string> {
  return new Set(list.split(/\s+/).filter((name) => name !== ''))
}

/**
 * Reads arguments as getopt does. `valued` lists the flags that take a value. A program that runs another one
 * stops reading flags at its first operand: pass `'leading'` for those.
 */
export function readOptions(args: readonly string[], valued = '', where: 'anywhere' | 'leading' = 'anywhere'): Options {
  const takesValue = names(valued)
  const flags: Flag[] = []
  const operands: string[] = []
  const rest = args.values()
  for (const arg of rest) {
    if (arg === '--') break
    if (arg === '-' || !arg.startsWith('-')) {
      operands.push(arg)
      if (where === 'leading') break
    } else if (arg.startsWith('--')) {
      const equals = arg.indexOf('=')
      if (equals >= 0) flags.push({ name: arg.slice(0, equals), value: arg.slice(equals + 1) })
      else flags.push({ name: arg, value: takesValue.has(arg) ? rest.next().value : undefined })
    } else {
      for (let at = 1; at < arg.length; at++) {
        const name = `-${arg.charAt(at)}`
        if (takesValue.has(name)) {
          flags.push({ name, value: arg.slice(at + 1) || rest.next().value })
          break
        }
        flags.push({ name })
      }
    }
  }
  return { flags, operands: [...operands, ...rest] }
}

export function hasFlag({ flags }: Options, list: string): boolean {
  const wanted = names(list)
  return flags.some((flag) => wanted.has(flag.name))
}

export function flagValues({ flags }: Options, list: string): string[] {
  const wanted = names(list)
  return flags.flatMap((flag) => (wanted.has(flag.name) && flag.value !== undefined ? [flag.value] : []))
}
