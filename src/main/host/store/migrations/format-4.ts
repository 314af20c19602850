import { ACCOUNTS } from './format-4-accounts.ts'
import { ATTEMPTS } from './format-4-attempts.ts'
import { PARSERS } from './format-4-parsers.ts'
import { WORK } from './format-4-work.ts'

export const FORMAT_4 = [ACCOUNTS, PARSERS, ATTEMPTS, WORK].join('')
