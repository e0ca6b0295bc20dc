function places = adjoin_watch(files, commands)
%ADJOIN_WATCH Begin to watch source files, their folders, the current folder, and command-line functions.
%   PLACES are theirs in the session's tables, which ADJOIN_REFRESH keeps up to date.
global adjoin_session
folders = [{pwd()}, regexprep(files, '/[^/]*$', '')];
hidden = strcat(folders, '/private');
folders = [folders, hidden(cellfun(@isfolder, hidden))];
paths = [files, folders, commands];
kinds = char(['f' + zeros(1, numel(files)), 'd' + zeros(1, numel(folders)), 'c' + zeros(1, numel(commands))]);
places = zeros(1, 0);
for k = 1:numel(paths)
  place = find(strcmp(adjoin_session.paths, paths{k}), 1);
  if isempty(place)
    place = numel(adjoin_session.paths) + 1;
    adjoin_session.paths{place} = paths{k};
    adjoin_session.watched{place} = struct('kind', kinds(k), 'content', [], 'stamp', NaN, 'since', 0);
    adjoin_session.stamps(place, :) = NaN;
    adjoin_session.versions(place) = 0;
  end
  if ~any(places == place)
    places(end + 1) = place;
  end
end
adjoin_refresh(places);
end
