import { ACCOUNTS } from './format-4-accounts.ts'

export const FORMAT_4 = [ACCOUNTS].join('')
