import ipaddr from 'ipaddr.js';

const HOST_AND_PORT = /^(\[[\da-f:.]+\]|[a-z\d_]([a-z\d_.-]*[a-z\d])?)(:\d{1,5})?$/i;

/** A host, a host:port pair or a CIDR range. Anything else in an allow list would never match. */
export const isAllowEntry = (entry: string): boolean =>
  HOST_AND_PORT.test(entry) || ipaddr.IPv6.isValid(entry) || ipaddr.isValidCIDR(entry);
