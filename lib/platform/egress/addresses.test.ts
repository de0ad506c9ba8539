import { expect, test } from 'vitest';
import { isPublicAddress, mayConnect, targetOf } from './addresses';

// These only classify text. Nothing here opens a connection.

test.each([
  ...['0.0.0.0', '127.0.0.1', '127.9.9.9', '10.1.2.3', '172.16.0.1', '192.168.1.1', '100.64.0.1', '169.254.0.1'],
  ...['192.0.0.1', '198.18.0.1', '224.0.0.1', '240.0.0.1', '255.255.255.255'],
  ...['::', '::1', 'fe80::1', 'fc00::1', 'fd12::1', 'fec0::1', 'ff02::1', '::ffff:10.0.0.1', '::a00:1'],
  ...['64:ff9b::a00:1', '64:ff9b:1::1', '2002:a00:1::', '2001::1'],
])('%s is not public', (address) => {
  expect(isPublicAddress(address)).toBe(false);
});

test.each(['93.184.216.34', '172.32.0.1', '2606:2800:220:1::1', '::ffff:93.184.216.34', '64:ff9b::5db8:d822'])(
  '%s is public',
  (address) => {
    expect(isPublicAddress(address)).toBe(true);
  },
);

test.each([
  [[], 'https://a.example', '93.184.216.34', true],
  [[], 'http://a.example', '93.184.216.34', false],
  [[], 'https://a.example', '10.0.0.5', false],
  [[' A.Example '], 'http://a.example.:81', '10.0.0.5', true],
  [['a.example'], 'https://b.a.example', '10.0.0.5', false],
  [['a.example:443'], 'https://a.example', '10.0.0.5', true],
  [['a.example:443'], 'https://a.example:8443', '10.0.0.5', false],
  [['10.0.0.0/24'], 'http://a.example', '10.0.0.5', true],
  [['10.0.0.0/24'], 'http://a.example', '::ffff:10.0.0.5', true],
  [['10.0.0.0/24'], 'https://a.example', '10.0.1.5', false],
  [['10.0.0.0/24'], 'https://a.example', 'fd00::1', false],
  [['[fd00:0::1]:8080'], 'http://a.example:8080', 'fd00::1', true],
  [['fd00::1'], 'http://[fd00::1]', 'fd00::1', true],
  [['', 'not a host/8'], 'https://a.example', '10.0.0.5', false],
])('allowing %j, %s at %s: %s', (allow, url, address, expected) => {
  expect(mayConnect(allow, targetOf(new URL(url)), address)).toBe(expected);
});
