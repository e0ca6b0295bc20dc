function public = adjoin_public(name, independents, dependents, options)
%ADJOIN_PUBLIC The part of a request that asks for g_NAME.m or its like. The lists are cells.
public = struct('function', name, 'independents', {independents}, 'dependents', {dependents}, ...
                'is_optional', false);
folder = adjoin_flags(options.flags);
if ~isempty(folder)
  [~, ~] = mkdir(folder);
  public.folder = folder;
end
if isfield(options.parameters, 'funcprefix') && ~isempty(options.parameters.funcprefix)
  public.function_prefix = options.parameters.funcprefix;
end
if isfield(options.parameters, 'gradprefix') && ~isempty(options.parameters.gradprefix)
  public.variable_prefix = options.parameters.gradprefix;
end
end
