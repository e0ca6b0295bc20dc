function adjoin_start()
%ADJOIN_START Begin a session with no variants, in the global ADJOIN_SESSION.
%   keys, families, variants  the cache; a family is the coarsest key that a variant's arguments have
%   epoch, checked            counts driver calls; the call in which each variant was last found up to date
%   watched, stamps, versions what ADJOIN_WATCH knows of files, folders and command-line functions
%   stack, stack_scope        the files on the last call stack that was looked at, and the user's among them
%   scope                     those, if the driver was given anonymous functions, which may call into them
%   is_complex                whether a real value may have a complex derivative in this driver call
%   shortcuts, shortcut_keys  what ADJOIN_REMEMBER has made, the newest first
%   detours                   how often each variant was reached without a shortcut
global adjoin_session
adjoin_session = struct('keys', {{}}, 'families', {{}}, 'variants', {{}}, 'epoch', 0, 'checked', [], ...
                        'watched', {{}}, 'paths', {{}}, 'stamps', zeros(0, 2), 'versions', [], ...
                        'stack', '', 'stack_scope', '', 'scope', '', 'is_complex', false);
adjoin_drop_shortcuts();
end
