function [variant, roles] = adjoin_existing(job, mode, public, is_needed)
%ADJOIN_EXISTING Present the g_, d_ or a_ file that is already there as a variant; [] if there is none.
prefixes = struct('tangent', 'g_', 'wide_tangent', 'g_', 'wide_vector', 'd_', 'reverse', 'a_');
name = [prefixes.(mode), public.function];
if isfield(public, 'function_prefix')
  name = [public.function_prefix, public.function];
end
if isfield(public, 'folder') && isfile([public.folder, '/', name, '.m']) && ~any(exist(name) == [2, 3])
  addpath(public.folder, '-end');
end
variant = [];
roles = job.roles;
roles(job.inputs(roles(job.inputs) == '0')) = '1';
if ~any(exist(name) == [2, 3, 6, 103])
  if is_needed
    error('adjoin:missing', ['there is no %s, and option ''forceTransform'' is -1\n', ...
          'help: call admTransform first, or set the option to 0'], name);
  end
  return
end
derived = str2func(name);
variant = struct('forward', @(~, varargin) derived(varargin{:}), 'backward', [], ...
                 'has_private_state', false, 'is_imaginary', false, 'is_complex', false, ...
                 'is_wide', strcmp(mode, 'wide_vector'), 'largest', 0);
if variant.is_wide
  seeds = adjoin_slots(roles(2:end));
  variant.forward = @(count, ~, varargin) all_directions(derived, count, seeds, varargin);
elseif strcmp(mode, 'reverse')
  variant.forward = @record;
  variant.backward = @(tape, varargin) replay(derived, tape, varargin);
end
end

function varargout = all_directions(derived, count, seeds, inputs)
global adjoin_ndd
before = adjoin_ndd;
cleanup = onCleanup(@() set_ndd(before));
adjoin_ndd = count;
inputs(seeds) = adjoin_wide_stacked(inputs(seeds), count);
varargout = cell(1, nargout);
[varargout{:}] = derived(inputs{:});
end

function set_ndd(count)
global adjoin_ndd
adjoin_ndd = count;
end

function varargout = record(f, varargin)
state = adjoin_state();
varargout = cell(1, nargout - 1);
[varargout{:}] = f(varargin{:});
varargout{end + 1} = {state, varargin};
end

function varargout = replay(derived, tape, adjoints)
adjoin_state(tape{1});
varargout = cell(1, nargout);
[varargout{:}] = derived(tape{2}{:}, adjoints{:});
end
