/** The duel's three levels, from open to winding. */
export const DUEL_1 = `
###################
#ooooooooooooooooo#
#C###o#######o###C#
#ooo#oooo#oooo#ooo#
###o####o#o####o###
#ooooooo R ooooooo#
#o###o### ###o###o#
#ooo#o# BPO #o#ooo#
###o#o#######o#o###
#ooooooo M ooooooo#
#o#o####o#o####o#o#
#o#oooooo#oooooo#o#
#o###o#######o###o#
#ooooooooooooooooo#
#o#o###o###o###o#o#
#C#ooo#oo@oo#ooo#C#
#o###o#o###o#o###o#
#ooooooooooooooooo#
###################
`;

export const DUEL_2 = `
###################
#Coooo#ooooo#ooooC#
#o###o#o###o#o###o#
#o#ooooo M ooooo#o#
#o#o###o###o###o#o#
#ooo#ooo R ooo#ooo#
###o#o### ###o#o###
   ooo# BPO #ooo
###o#o#######o#o###
#ooo#ooooooooo#ooo#
#o#####o###o#####o#
#ooooo#ooooo#ooooo#
###o#o###o###o#o###
#ooo#oooo@oooo#ooo#
#o#####o###o#####o#
#CoooooooooooooooC#
###################
`;

export const DUEL_3 = `
###################
#ooooo#ooooo#ooooo#
#o###o#o###o#o###o#
#o#CoooooooooooC#o#
#o#o###########o#o#
#ooo#oooo#oooo#ooo#
###o#o##o#o##o#o###
#ooooooo R ooooooo#
#o###o### ###o###o#
#ooo#o# BPO #o#ooo#
###o#o#######o#o###
#ooo#ooo M ooo#ooo#
#o#####o###o#####o#
#ooo#ooooooooo#ooo#
#o#o#o#######o#o#o#
#o#ooo#ooooo#ooo#o#
#o#####o###o#####o#
#Cooooooo@oooooooC#
###################
`;
