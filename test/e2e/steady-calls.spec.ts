import { expect, test } from './support/machine.ts'

test('a test’s call into main is answered while main is busy and collects garbage', { tag: '@full' }, async ({
  machine,
}) => {
  const { app, button } = await machine.launch()
  await expect(button('Start session')).toBeVisible()
  const rest = await app.evaluateHandle(() => {
    process.getBuiltinModule('node:v8').setFlagsFromString('--expose-gc')
    const collect = process.getBuiltinModule('node:vm').runInNewContext('gc')
    const busy = setInterval(() => {
      for (const until = Date.now() + 50; Date.now() < until; );
      collect()
    }, 1)
    return () => clearInterval(busy)
  })
  for (let call = 0; call < 10; call++) expect(await app.evaluate((_, call) => call, call)).toBe(call)
  await app.evaluate((_, rest) => rest(), rest)
})
