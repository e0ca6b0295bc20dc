function [workspace, varargout] = adjoin_evaluate(text, where, workspace, names, values, varied_names)
%ADJOIN_EVALUATE Run the TEXT of an EVAL that does not touch what is being differentiated.
%   Its variables are the fields of WORKSPACE, and NAMES with their VALUES. The first result holds all the
%   variables afterwards. Text that mentions one of VARIED_NAMES is refused.
words = regexp(char(text), '(?<![\w.])[A-Za-z_]\w*', 'match');
for k = 1:numel(varied_names)
  if any(strcmp(varied_names{k}, words))
    adjoin_refuse(where, sprintf('cannot differentiate evaluated text that uses ''%s''', varied_names{k}), ...
                  'write the statement out, or use a function handle or a dynamic field name');
  end
end
if ~isstruct(workspace)
  workspace = struct();
end
for k = 1:numel(names)
  workspace.(names{k}) = values{k};
end
[workspace, varargout] = run_text(text, workspace, max(nargout - 1, 0));
end

function [adjoin_after, adjoin_results] = run_text(adjoin_text, adjoin_before, adjoin_count)
% The text shares this workspace, hence the prefix on every name.
for adjoin_name = fieldnames(adjoin_before).'
  if ~isempty(adjoin_name)
    eval([adjoin_name{1}, ' = adjoin_before.(adjoin_name{1});']);
  end
end
adjoin_results = cell(1, adjoin_count);
if adjoin_count == 0
  eval(adjoin_text);
else
  [adjoin_results{:}] = eval(adjoin_text);
end
adjoin_after = struct();
for adjoin_name = who().'
  if ~strncmp(adjoin_name{1}, 'adjoin_', 7) && ~strcmp(adjoin_name{1}, 'ans')
    adjoin_after.(adjoin_name{1}) = eval(adjoin_name{1});
  end
end
end
