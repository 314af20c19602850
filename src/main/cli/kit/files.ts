import { dirname, join } from 'node:path'
import type { Bundle } from '../../system/bundle.ts'

/** A file that is built for addons' authors. A host that was uploaded to another machine has none. */
export const kitFile = (bundle: Bundle, name: string): string => join(dirname(bundle.script('cli')), '../kit', name)
