import type { Deed, Step } from './step.ts'

// How the demo agent builds the specs of its project. Two of them change one line, so there is a conflict to settle.

export type SpecScene = 'rounding' | 'taxLine' | 'thousands' | 'refunds' | 'settle' | 'unknownSpec' | 'notBuilt'

export const MONEY = 'src/money.js'
export const GROUPED = ".toLocaleString('en-US', { minimumFractionDigits: 2 })"
const SIGNED = `\`\${cents < 0 ? '-' : ''}$\${(Math.abs(cents) / 100)`

export const ROUND_ONCE = {
  do: 'edit',
  path: 'src/cart/total.js',
  from: 'return sum(lines.map((line) => Math.floor(price(line) * (1 + rate))))',
  to: 'const net = sum(lines.map(price))\n  return Math.round(net * (1 + rate))',
} satisfies Deed

function build(intent: string, edit: Omit<Deed & { do: 'edit' }, 'do'>, outcome: string): Step<SpecScene>[] {
  return [
    { do: 'say', text: `I am a **scripted** demo, with no model behind me. ${intent}` },
    { do: 'read', path: edit.path, if: { failed: 'notBuilt' } },
    { ...edit, do: 'edit', if: { failed: 'notBuilt', denied: 'notBuilt' } },
    { do: 'say', text: outcome },
  ]
}

export const SPEC_SCENES: Record<SpecScene, Step<SpecScene>[]> = {
  rounding: build(
    'I will look at how the total is made.',
    ROUND_ONCE,
    '`total()` now adds up the lines, and rounds once.',
  ),
  taxLine: build(
    'The total is right by now, so the tax is what it has above the net sum.',
    {
      path: 'src/receipt.js',
      from: 'return [...rows, `Total',
      to: `const tax = rate > 0 ? [\`Tax  \${format(total(lines, rate) - total(lines, 0))}\`] : []\n  return [...rows, ...tax, \`Total`,
    },
    'A receipt now shows its tax above the total.',
  ),
  thousands: build(
    'I will look at how amounts are written.',
    { path: MONEY, from: '.toFixed(2)', to: GROUPED },
    '`format()` now writes $1,234.56.',
  ),
  refunds: build(
    'I will look at where the sign goes.',
    { path: MONEY, from: `\`$\${(cents / 100)`, to: SIGNED },
    '`format()` now writes -$5.00.',
  ),
  settle: build(
    'Both sides change one line of `format()`, and both changes can hold.',
    { path: MONEY, from: /^<{7} [\s\S]*?^>{7} .*/m, to: `  return ${SIGNED}${GROUPED}}\`` },
    '`format()` now puts the sign first, and separates thousands.',
  ),
  unknownSpec: [
    { do: 'say', text: 'I am only a script, and know only the demo project’s specs. Choose a real agent.' },
  ],
  notBuilt: [{ do: 'say', text: 'My edit was not allowed, or the file is not as I expect, so I left it as it is.' }],
}

const BY_TITLE: Record<string, SpecScene> = {
  '# Round the total once': 'rounding',
  '# Show the tax on the receipt': 'taxLine',
  '# Separate thousands': 'thousands',
  '# Put the minus sign first': 'refunds',
}

export function specSceneFor(prompt: string): SpecScene | undefined {
  if (!/^<spec[ >]/m.test(prompt)) return undefined
  if (prompt.includes(`conflict:\n- ${MONEY}\n`)) return 'settle'
  return Object.entries(BY_TITLE).find(([title]) => prompt.includes(`<spec>\n${title}\n`))?.[1] ?? 'unknownSpec'
}
