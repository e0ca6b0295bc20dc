function admClean(varargin)
%ADMCLEAN Delete generated files, and forget the derivatives that this session has compiled.
%   ADMCLEAN deletes those in the current folder. ADMCLEAN(F) deletes those of the function F, beside its
%   file. A file counts as generated only if its first line says so, whatever its name.
%
%   See also ADMTRANSFORM.
global adjoin_session
folder = pwd();
ending = '\.m$';
if nargin > 0 && ~isstruct(varargin{1})
  name = adjoin_name(varargin{1});
  folder = fileparts(source_of(name));
  if ~isfolder(folder)
    error('adjoin:function', ...
          'there is no file for ''%s''\nhelp: call admClean alone, in the folder to clean', name);
  end
  ending = ['^[^_]*_', regexprep(name, '^.*\.', ''), ending];
end
if adjoin_is_octave()
  % Octave's dir and delete would take a folder's name for a pattern.
  names = readdir(folder).';
  remove = @unlink;
else
  listing = dir(folder);
  names = {listing.name};
  remove = @delete;
end
names = names(cellfun(@(name) all(double(name) < 128), names));
names = names(~cellfun('isempty', regexp(names, ending, 'once')));
names = names(cellfun(@(name) adjoin_is_generated([folder, '/', name]), names));
for name = names
  remove([folder, '/', name{1}]);
end
adjoin_reload(names);
if ~isempty(adjoin_session)
  adjoin_forget(1:numel(adjoin_session.keys));
end
end

function file = source_of(varargin)
file = which(varargin{1});
end
