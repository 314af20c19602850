import { auditInFull } from './support/audit.ts'
import { expect, test } from './support/machine.ts'

const HEBREW = 'cart.js הוא הקובץ שצריך לתקן.'
const ANSWER = [
  '## Summary',
  'Use HEAD~1 or HEAD~2. **注意：**これは重要です。',
  '#### פרטים',
  HEBREW,
  '- تم إصلاح الملف `./src/total.ts` اليوم.\n- شغّل `npm test` بعد ذلك.',
  '> תיקנתי את total.ts ואת הבדיקות.',
].join('\n\n')

test('an answer in several scripts reads in order, and its headings fit the page', async ({ machine }) => {
  machine.script({ default: [{ text: ANSWER }] })
  const box = await machine.launch(machine.folder, '--prompt', 'תקן את הקובץ cart.js בבקשה.\nThen run the tests.')
  await expect(box.turns).toHaveCount(1)
  await box.composer.fill(HEBREW)
  await expect(box.composer).toHaveCSS('direction', 'rtl')
  await expect(box.transcript.getByText(HEBREW)).toHaveCSS('direction', 'rtl')
  await expect(box.transcript.getByText('./src/total.ts')).toHaveCSS('direction', 'ltr')
  await auditInFull(box, 'writing')
})
