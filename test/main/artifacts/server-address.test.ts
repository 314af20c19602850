import { expect, test } from 'vitest'
import { mayServe, ownAddresses } from '#main/host/sessions/artifacts/server-address.ts'

test.each([
  ['npm run dev', true],
  ['node src/server.js 2>/dev/null', true],
  ['npx prisma migrate dev && npm start', true],
  ['npm --prefix test-app run dev', true],
  ['npx prisma migrate dev', false],
  ['curl -v http://localhost:3000 2>/dev/null', false],
  ['npx jest server.test.js', false],
  ['pytest tests/server/', false],
])('whether “%s” may be a server: %s', (command, expected) => {
  expect(mayServe(command)).toBe(expected)
})

test('the database that a server connects to is not its address', () => {
  expect(ownAddresses('Using "shop" at "localhost:5432"\nListening on port 3000')).toEqual(['http://localhost:3000/'])
})
